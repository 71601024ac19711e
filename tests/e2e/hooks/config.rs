//! Changing Tenterhook's own settings.

use testbed::Sandbox;

#[test]
fn rules_that_are_added_at_once_are_all_kept() {
    let sandbox = Sandbox::new();
    let add = |n: usize| sandbox.cli(&["rules", "add", &format!("rule-{n}"), "--path", "x", "--global", "--json"]);
    std::thread::scope(|scope| (0..12).for_each(|n| drop(scope.spawn(move || add(n)))));
    assert_eq!(sandbox.read(sandbox.dirs().config_file()).matches("rule-").count(), 12);
}
