//! A blocked change, as a patch and as the real client makes it.

use testbed::{Call, Claude, Sandbox, Session, steps};

#[test]
fn a_patch_makes_the_change_that_the_client_would() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let cases = [
        ("a\nb\nc\n", Some("b"), ""),
        ("a\r\nb\r\nc\r\n", Some("b"), ""),
        ("a\nb\n\nc\n", Some("b\n"), ""),
        ("a\nb\nc\r\nd\n", Some("a\nb"), "1\n2\n3"),
        ("", Some(""), "new\n"),
        ("\u{feff}a\nb\n", None, "a\nc\n"),
    ];
    let file = |folder: &str, case: usize| shop.join(format!("{folder}/{case}/yarn.lock"));
    let mut steps = Vec::new();
    for (case, (text, old, new)) in cases.into_iter().enumerate() {
        let [patched, edited] = ["patched", "edited"].map(|folder| shop.write(file(folder, case), text));
        let change = |file| old.map_or_else(|| Call::write(file, new), |old| Call::edit(file, old, new));
        Session::new(&shop).propose(&change(&patched));
        let block: serde_json::Value =
            serde_json::from_str(&sandbox.cli(&["log", "--kind", "blocked", "--limit", "1", "--json"])).unwrap();
        let patch = sandbox.write("change.patch", sandbox.cli(&["patch", &block["id"].to_string()]));
        shop.git(&["apply", patch.to_str().unwrap()]);
        steps.extend(steps![Call::read(&edited), change(&edited)]);
    }
    steps.extend(steps!["Done."]);
    Claude::new(&shop).turn("Change them.", steps);
    for (case, about) in cases.iter().enumerate() {
        assert_eq!(shop.read(file("patched", case)), shop.read(file("edited", case)), "{about:?}");
    }
}
