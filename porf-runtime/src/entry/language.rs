//! The functions of [`porf_abi::functions::language`], as compiled code calls them.

use crate::builtins::{async_generator, generator, promise};
use crate::language::{arguments, classes, for_in, globals, iteration, literals, modules, namespace, resources};
use crate::{Value, Vm};

macro_rules! entries {
    ($($module:ident { $($name:ident($($parameter:ident),*);)* })*) => {$($(
        pub extern "C" fn $name(vm: Vm, $($parameter: Value),*) -> Value {
            Value::from_result($module::$name(vm, $($parameter),*))
        }
    )*)*};
}

entries! {
    globals {
        get_global(name);
        get_global_for_typeof(name);
        has_global(name);
        set_global(name, value, strict);
        delete_global(name);
        declare_globals(list, deletable);
        initialize_global(name, value);
        set_block_function(name, value);
        alias_globals(list);
        with_has(object, name);
        with_get(object, name, strict);
        with_set(object, name, value, strict);
        coerce_this(this);
    }
    literals {
        require_object_coercible(value);
        to_object(value);
        to_key(key);
        to_element_key(object, key);
        throw_error(constructor, message);
        new_template(cooked, raw);
        append_element(list, value);
        append_all(list, more);
        append_spread(list, iterable);
        define_element(object, key, value);
        copy_data_properties(target, source, excluded);
        set_literal_prototype(object, value);
        set_function_name(function, key);
        delete_property(object, key, strict);
    }
    arguments {
        call_spread(callee, this, list);
        construct_spread(callee, new_target, list);
        copy_rest(list, first);
        new_arguments(list, callee, scope, mapped);
    }
    iteration {
        iterator_method(iterable);
        iterator_open(iterable, method);
        iterator_next_method(iterator, method);
        iterator_step(iterator, next, index);
        iterator_skip(iterator, next, index);
        iterator_rest(iterator, next, index);
        iterator_close(iterator, next, index);
        iterator_abort(iterator, next, index, error);
        get_iterator(iterable);
        get_async_iterator(iterable);
        require_iterator_result(result);
    }
    for_in {
        for_in_start(value);
        for_in_next(state);
    }
    classes {
        create_class(constructor, heritage);
        define_method(target, key, function, flags);
        super_of(object);
        get_super(base, key, this);
        set_super(base, key, value, this, strict);
        new_private_name(description);
        define_private(object, private, value);
        get_private(object, private);
        set_private(object, private, value);
        has_private(object, private);
    }
    generator {
        create_generator(frame);
        forward_result(generator);
    }
    promise {
        new_promise();
        resolve_promise(promise, value);
        reject_promise(promise, reason);
    }
    async_generator {
        create_async_generator(frame);
        await_value(frame, value, generator);
    }
    resources {
        new_resources();
        add_resource(resources, value, is_async);
        record_error(resources, error);
        dispose_resources(resources);
    }
    namespace {
        new_namespace(list);
        new_import_meta(name);
    }
    modules {
        new_module(body, namespace);
        set_module_requests(module, list);
        evaluate_module(module);
        import_module(specifier, options, list);
    }
}
