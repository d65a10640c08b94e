//! Loads the input as a model file, with its digest put right so that the later checks are reached.

#![no_main]

use residua::model::{Model, seal};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    seal(&mut bytes);
    if let Ok(model) = Model::from_bytes("input", &bytes) {
        model.task.to_bytes().expect("a model that loads can be written");
    }
});
