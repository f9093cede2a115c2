use std::path::Path;

porf::include_js!(training);
porf::include_js!(words);

fn train(path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    use training as words;
    let mut js = words::Instance::new()?;
    js.count("to be or not to be")?;
    std::fs::write(path, js.training_profile()?)?;
    Ok(())
}

#[test]
fn training_names_the_function_as_the_stored_profile_does() {
    let path = Path::new(env!("OUT_DIR")).join("words.profile");
    train(&path).unwrap();
    let start = |profile: &str| profile.lines().find(|line| line.ends_with(" count")).unwrap().to_owned();
    assert_eq!(start(&std::fs::read_to_string(path).unwrap()), start(include_str!("../js/words.profile")));
}

#[test]
fn a_build_with_a_profile_takes_other_inputs_and_records_nothing() -> porf::Result<()> {
    let mut js = words::Instance::new()?;
    assert_eq!(js.count("один два один")?, 2.0);
    assert_eq!(js.training_profile().unwrap_err().kind(), porf::ErrorKind::Unavailable);
    Ok(())
}
