//! Model files that are not what training wrote.

use residua::model::{Model, seal};

use super::drawn_model;
use crate::support::{Scratch, answer, refusal, residua};

fn replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let start = memchr::memmem::find(bytes, old.as_bytes()).unwrap();
    [&bytes[..start], new.as_bytes(), &bytes[start + old.len()..]].concat()
}

#[test]
fn truncated_altered_and_newer_files_get_clear_errors() {
    let scratch = Scratch::new();
    let path = drawn_model(&scratch);
    let bytes = std::fs::read(&path).unwrap();
    assert_eq!(answer(&mut residua(&["models", &path]))["name"], "drawn");
    let mut flipped = bytes.clone();
    flipped[bytes.len() / 2] ^= 1;
    for (broken, cause) in [
        (bytes[..bytes.len() - 1].to_vec(), "truncated"),
        (Vec::new(), "truncated"),
        (flipped, "altered"),
        (replaced(&bytes, "wsrc", "xsrc"), "altered"),
        (replaced(&bytes, r#"format_version\":1"#, r#"format_version\":9"#), "upgrade residua"),
        (replaced(&bytes, r#""residua""#, r#""another""#), "residua did not write it"),
    ] {
        let error =
            refusal(&mut residua(&["models", &scratch.write("broken.safetensors", broken)]));
        assert!(error.contains(cause) && error.contains("broken.safetensors"), "{error}");
    }
}

#[test]
fn a_matching_digest_does_not_excuse_unsound_content() {
    let bytes = std::fs::read(drawn_model(&Scratch::new())).unwrap();
    let tensors = safetensors::SafeTensors::deserialize(&bytes).unwrap();
    for name in
        ["pairs", "labels", "descriptors", "sequence_digests", "ridge_coefficients", "identifiers"]
    {
        let start = tensors.tensor(name).unwrap().data().as_ptr().addr() - bytes.as_ptr().addr();
        let mut broken = bytes.clone();
        broken[start..start + 4].fill(0xff);
        seal(&mut broken);
        assert_eq!(
            Model::from_bytes("broken", &broken).unwrap_err().code,
            "invalid_model",
            "{name}"
        );
    }
}

#[test]
fn loading_and_writing_again_gives_the_same_bytes() {
    let bytes = std::fs::read(drawn_model(&Scratch::new())).unwrap();
    assert!(Model::from_bytes("model", &bytes).unwrap().task.to_bytes().unwrap() == bytes);
}
