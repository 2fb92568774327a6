//! Damaged specs, CRDs and overlays. Each must give schemas that compile, or an error that names its file.
//!
//! For a longer run: `PROPTEST_CASES=20000 PROPTEST_RNG_SEED=2 cargo test fuzz`.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::builder::Builder;
use super::rules::Rules;
use super::settings::Settings;
use super::stacks::on_large_stacks;
use crate::emit::{Flavor, check};
use crate::error::Result;
use crate::model::release::Release;
use crate::overlay::{Layer, OverlayFile, Overlays};
use crate::read::yaml::{self, Dialect};
use crate::source::Document;

const CRD: &str = include_str!("../../tests/fixtures/fuzz/crd.yaml");
const SWAGGER: &str = include_str!("../../tests/fixtures/fuzz/swagger.yaml");
const OPENAPI: &str = include_str!("../../tests/fixtures/fuzz/openapi.yaml");
const OVERLAY: &str = include_str!("../../tests/fixtures/fuzz/overlay.yaml");
const NAME: &str = "damaged.yaml";

fn document(text: &str) -> Document {
    Document { name: NAME.into(), text: text.into(), named: true }
}

/// The number of files, all of which compile.
fn build(source: &str, overlay: Option<&str>) -> Result<usize> {
    let flavors = vec![Flavor::StandaloneStrict, Flavor::Editor];
    let overlays = on_large_stacks(|| {
        let overlays = Overlays::from_files(
            overlay.map(|text| OverlayFile { name: NAME, text, layer: Layer::User }).as_slice(),
            &Default::default(),
        )?;
        crate::lower::compile_errors(&overlays, |_| true).into_iter().next().map_or(Ok(overlays), Err)
    })?;
    // `Builder::new` would also read the built-in overlays and releases, which is too slow to do for each case.
    let (rules, settings) =
        (Rules { overlays, matched: Default::default() }, Settings { flavors, ..Settings::default() });
    let builder =
        Builder { rules, keeps_models: false, settings, feature_gates: Default::default(), tally: Default::default() };
    let mut output = builder.run(&[document(source)], Release::parse("1.34"))?;
    for file in &output.files {
        let mut bytes = Vec::new();
        output.render(file, &mut bytes);
        assert_eq!(check::compiles(&serde_json::from_slice(&bytes).unwrap()), Ok(()), "{}", file.path);
    }
    output.failures.pop().map_or(Ok(output.files.len()), Err)
}

fn survives(source: &str, overlay: Option<&str>) {
    if let Err(error) = build(source, overlay) {
        assert!(error.to_string().contains(NAME), "{error}");
    }
}

fn pointers(value: &Value, pointer: String, into: &mut Vec<String>) {
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    let fields = value.as_object().into_iter().flatten().map(|(key, field)| (key.replace('/', "~1"), field));
    items.chain(fields).for_each(|(step, child)| pointers(child, format!("{pointer}/{step}"), into));
    into.push(pointer);
}

/// Up to three nodes are replaced by, or merged with, an odd value or another node.
fn with_other_nodes(text: &str) -> impl Strategy<Value = String> + use<> {
    let original: Value = yaml::from_str(text, Dialect::Strict).unwrap();
    let mut places = Vec::new();
    pointers(&original, String::new(), &mut places);
    let odd = json!([
        null, true, 0, -1, 0.5, 1e300, u64::MAX, "", "../é", "(", "*", "object", "array", "self", [], [null], ["a", "a"], [[]],
        {}, {"": {}}, {"$ref": "#"}, {"enum": []}, {"default": null}, {"type": "null"}, {"items": []}, {"not": {}},
        {"required": ["a", "a"]}, {"additionalProperties": true}, {"multipleOf": 0}, {"maxLength": -1}, {"allOf": []},
    ]);
    let nodes: Vec<Value> = places.iter().filter_map(|place| original.pointer(place).cloned()).collect();
    let change = (select(places), prop_oneof![select(odd.as_array().unwrap().clone()), select(nodes)], any::<bool>());
    prop::collection::vec(change, 1..4).prop_map(move |changes| {
        let mut value = original.clone();
        for (place, other, merges) in changes {
            match (value.pointer_mut(&place), other) {
                (Some(Value::Object(fields)), Value::Object(more)) if merges => fields.extend(more),
                (Some(node), other) => *node = other,
                (None, _) => {}
            }
        }
        value.to_string()
    })
}

fn with_other_text(text: &'static str) -> impl Strategy<Value = String> {
    let inserted =
        select(&["", "\n", "\n---\n", "\t", "é", ": ", "- ", "*a", "&a ", "!!", "'", "{", "]", "#", "<<: "][..]);
    (any::<Index>(), select(&[0, 1, 9, 200, 9999][..]), inserted).prop_map(move |(at, skipped, inserted)| {
        let at = at.index(text.len());
        format!("{}{inserted}{}", &text[..at], text.get(at + skipped..).unwrap_or_default())
    })
}

fn damaged(text: &'static str) -> impl Strategy<Value = String> {
    prop_oneof![3 => with_other_nodes(text), 1 => with_other_text(text)]
}

#[test]
fn the_undamaged_inputs_build() {
    for (source, overlay) in [(CRD, None), (SWAGGER, None), (OPENAPI, None), (CRD, Some(OVERLAY))] {
        assert!(build(source, overlay).unwrap() > 0);
    }
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_crd_is_survived(text in damaged(CRD)) {
        survives(&text, None);
    }

    #[test]
    fn a_damaged_spec_is_survived(text in prop_oneof![damaged(SWAGGER), damaged(OPENAPI)]) {
        survives(&text, None);
    }

    #[test]
    fn a_damaged_overlay_is_survived(text in damaged(OVERLAY)) {
        survives(CRD, Some(&text));
    }
}
