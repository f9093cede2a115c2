use porf::{Result, Value};
use porf_embedding_tests::shop::*;

use crate::{failure, stressed};

#[test]
fn a_class_is_a_handle_with_its_public_members() -> Result<()> {
    let mut js = stressed()?;
    let (ada, all) = (js.new_account("Ada", &[1.0, 2.0])?, js.account_shared()?);
    ada.deposit(30)?.deposit(12.5)?.transfer(&all, 2.5)?;
    assert_eq!((ada.balance()?, all.balance()?), (40.0, 2.5));
    assert_eq!((ada.owner()?, ada.label()?, ada.history()?), ("Ada".into(), "<Ada>".into(), vec![1.0, 2.0]));

    ada.set_limit(5)?;
    assert_eq!((ada.limit()?, failure(ada.deposit(6))), (5.0, "RangeError: over the limit".into()));
    assert_eq!(Value::from(ada).to::<Named>()?.label()?, "<Ada>");
    Ok(())
}

#[test]
fn the_threads_own_instance_has_classes_too() -> Result<()> {
    let (ada, all) = (Account::new("Ada", &[])?, Account::shared()?);
    all.transfer(&ada, 3)?;
    assert_eq!(ada.balance()?, 3.0);
    Ok(())
}

#[test]
fn only_an_instance_of_the_class_becomes_its_handle() -> Result<()> {
    porf::porf_js! { class Account {} }
    assert_eq!(failure(counterfeit()), "result: the object is not an instance of `Account`");
    let namesake = Value::from(Account::new()?);
    assert_eq!(
        failure(namesake.to::<porf_embedding_tests::shop::Account>()),
        "the object is not an instance of `Account`"
    );
    Ok(())
}

#[test]
fn a_handle_of_another_instance_is_an_error() -> Result<()> {
    let (mut one, mut other) = (Instance::new()?, Instance::new()?);
    assert_eq!(
        failure(one.account_shared()?.transfer(&other.account_shared()?, 1)),
        "to: this JS value belongs to another instance"
    );
    Ok(())
}

#[test]
fn an_instance_may_be_dropped_from_inside_a_call() -> Result<()> {
    let mut js = Some(Instance::new()?);
    let account = js.as_mut().unwrap().account_shared()?.deposit(4)?;
    let balance = account.visit(|| {
        js = None;
        assert_eq!(account.balance().unwrap_err().kind(), porf::ErrorKind::Stale);
        Ok(())
    });
    assert_eq!((balance?, account.balance().unwrap_err().kind()), (4.0, porf::ErrorKind::Stale));
    Ok(())
}
