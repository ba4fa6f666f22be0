use gridwalk::bake::{
    NotATerrain, find_terrain, number_terrains, terrain_of_number, terrain_of_text,
};
use gridwalk::grid::SOLID;

#[test]
fn an_exact_spelling_comes_before_a_loose_one() {
    let known = number_terrains(&["", "Mud ", "MUD", "Érable"].map(String::from));
    let found = ["Mud ", "MUD", " mud", "éRABLE", "m ud", ""].map(|n| find_terrain(&known, n));
    assert_eq!(found, [Some(2), Some(3), Some(2), Some(4), None, None]);
}

#[test]
fn text_is_a_name_before_it_is_a_number() {
    let known = number_terrains(&["ground", "7"].map(String::from));
    for (text, want) in [
        ("7", Ok(Some(2))),
        (" 8 ", Ok(Some(8))),
        ("-1", Ok(Some(SOLID))),
        ("0", Ok(None)),
        (" ", Ok(None)),
        ("inf", Err(NotATerrain::UnknownName)),
        ("lava", Err(NotATerrain::UnknownName)),
    ] {
        assert_eq!(terrain_of_text(&known, text), want, "{text:?}");
    }
}

#[test]
fn only_whole_numbers_up_to_255_are_terrains() {
    assert_eq!(terrain_of_number(255.0), Ok(Some(255)));
    assert_eq!(terrain_of_number(256.0), Err(NotATerrain::TooHigh));
    assert_eq!(terrain_of_number(2.5), Err(NotATerrain::Fraction));
    assert_eq!(terrain_of_number(f64::NAN), Err(NotATerrain::Fraction));
}
