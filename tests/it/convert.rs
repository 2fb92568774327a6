use crate::bad_input::chain;
use crate::sandbox::{Sandbox, TOYS};

const SHOP: &str = include_str!("../fixtures/specs/shop.yaml");

#[test]
fn any_openapi_document_gets_a_file_for_each_type() {
    let sandbox = Sandbox::with(&[("shop.yaml", SHOP)]);
    sandbox.run("convert shop.yaml");
    assert_eq!(
        sandbox.tree("schemas").keys().collect::<Vec<_>>(),
        ["all.json", "item.json", "newitem.json", "shelf.json"]
    );
    assert_eq!(sandbox.json("schemas/newitem.json")["properties"]["shelf"]["$ref"], "shelf.json");
    sandbox.run("convert shop.yaml -o whole --stand-alone --strict");
    sandbox
        .schema("whole/item.json")
        .passes("id: 1, name: a, note: null, price: 0.5, shelf: {above: {above: {properties: oak}}}")
        .refuses("name: a", "id")
        .refuses("id: 1, name: a, price: 0", "/price")
        .refuses("id: 1, name: a, colour: red", "colour")
        .refuses("id: 1, name: a, shelf: {above: {below: {}}}", "below");
}

#[test]
fn swagger_references_take_the_prefix() {
    let sandbox = Sandbox::with(&[("toys.yaml", TOYS)]);
    for flags in ["", " --kubernetes"] {
        sandbox.run(&format!("convert toys.yaml -p https://example.com/_definitions.json{flags}"));
        let reference = sandbox.json("schemas/yoyo.json")["properties"]["spec"]["$ref"].as_str().unwrap().to_owned();
        let name = reference.strip_prefix("https://example.com/_definitions.json#/definitions/").unwrap();
        assert!(sandbox.json("schemas/_definitions.json")["definitions"][name]["properties"]["turns"].is_object());
    }
}

#[test]
fn a_kubernetes_spec_needs_no_version_and_gets_the_rules() {
    let sandbox = Sandbox::with(&[("swagger.json", &crate::sandbox::SNAPSHOT.replacen("\"v1.", "\"unversioned", 1))]);
    let warnings = sandbox.run("convert swagger.json --kubernetes --stand-alone --expanded --strict").stderr;
    assert!(warnings.contains("its fields look like"), "{warnings}");
    sandbox
        .schema("schemas/service-v1.json")
        .refuses("spec: {}", "ports")
        .refuses("spec: {clusterIP: None, a: 1}", "'a'");
    assert!(sandbox.path("schemas/probe-v1.json").exists() && !sandbox.path("schemas/probe.json").exists());
}

#[test]
fn errors_are_named_and_nothing_is_written() {
    let errors = [
        (SHOP.replace("    Item:", "    ../Item:"), "cannot be part of a file name"),
        ("{swagger: '2.0', definitions: {Loop: {$ref: '#/definitions/Loop'}}}".to_owned(), "cycle"),
        (chain(20, &["a", "b", "c", "d", "e", "f", "g", "h"]), "limit"),
        ("a: b".to_owned(), "expected an OpenAPI document"),
    ];
    let sandbox = Sandbox::with(&[]);
    for (text, cause) in errors {
        sandbox.write("bad.yaml", text);
        sandbox.fails("convert bad.yaml --stand-alone", &["bad.yaml", cause]);
        assert!(sandbox.tree("schemas").keys().all(|name| !name.ends_with(".json")));
    }
}
