//! The committed `openapi.yaml` is what the handlers generate.

use super::harness::Server;

#[test]
fn the_committed_specification_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.yaml");
    let served = Server::start(&[]).get("/openapi.yaml").text();
    if std::env::var_os("RESIDUA_UPDATE").is_some() {
        std::fs::write(path, &served).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == served,
        "openapi.yaml has drifted: run this test with RESIDUA_UPDATE=1"
    );
}

#[test]
fn every_schema_that_it_names_is_defined() {
    let served = Server::start(&[]).get("/openapi.yaml").text();
    for reference in served.split("'#/components/schemas/").skip(1) {
        let name = reference.split('\'').next().unwrap();
        assert!(served.contains(&format!("\n    {name}:\n")), "{name}");
    }
}

#[test]
fn its_browser_needs_no_other_host() {
    let server = Server::start(&[]);
    let page = server.get("/docs").text();
    let files: Vec<&str> =
        ["src=\"", "href=\""].iter().flat_map(|start| page.split(start).skip(1)).collect();
    assert!(files.len() >= 4);
    for file in files.iter().map(|rest| rest.split('"').next().unwrap()) {
        assert_eq!(server.get(&format!("/docs/{file}")).status, 200, "{file}");
    }
    assert!(
        server.get("/docs/swagger-initializer.js").text().contains(r#""validatorUrl": "none""#)
    );
}
