//! Keeps the list that the in-engine test checks both sticks against true to Godot 4.7.

use serde_json::Value;

const LISTED: &str = include_str!("godot/cases/stick/builtin_members.txt");

fn items<'a>(parent: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    parent[key].as_array().into_iter().flatten()
}

fn name(item: &Value) -> &str {
    item["name"].as_str().unwrap()
}

fn type_of(item: &Value) -> &str {
    match item["type"].as_str() {
        None => "Nil",
        Some(name) if name.starts_with("enum::") => "int",
        Some(name) => name,
    }
}

fn arguments(item: &Value) -> String {
    let types: Vec<_> = items(item, "arguments").map(type_of).collect();
    types.join(", ")
}

#[test]
fn the_list_is_the_whole_of_the_built_in_stick() {
    let api = gdextension_api::version_4_7::load_extension_api_json();
    let api: Value = serde_json::from_str(&api).unwrap();
    let class = items(&api, "classes")
        .find(|class| name(class) == "VirtualJoystick")
        .unwrap();

    let mut members = vec![format!("extends {}", class["inherits"].as_str().unwrap())];
    for list in items(class, "enums") {
        let line = |item| format!("enum {}.{} = {}", name(list), name(item), item["value"]);
        members.extend(items(list, "values").map(line));
    }
    let line = |item| format!("const {} = {}", name(item), item["value"]);
    members.extend(items(class, "constants").map(line));
    let line = |item| format!("var {}: {}", name(item), type_of(item));
    members.extend(items(class, "properties").map(line));
    let line = |item| format!("signal {}({})", name(item), arguments(item));
    members.extend(items(class, "signals").map(line));
    members.extend(items(class, "methods").map(|item| {
        let result = type_of(&item["return_value"]);
        format!("func {}({}) -> {result}", name(item), arguments(item))
    }));

    assert_eq!(LISTED.lines().collect::<Vec<_>>(), members);
}
