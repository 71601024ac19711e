//! How quickly the window shows what happens, and how it bears a flood.

use std::{
    thread,
    time::{Duration, Instant},
};

use journal::{Event, Origin, Prompt, What};
use testbed::{Desktop, Sandbox, Window};

use crate::{
    race::{median, row, table},
    workload,
};

const SAMPLES: usize = 31;
const FLOOD: Duration = Duration::from_secs(10);

pub fn run() {
    let sandbox = Sandbox::new();
    sandbox.cli(&["install"]);
    sandbox.cli(&["mute"]);
    workload::fill(&sandbox, 10_000);
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.css("nav").named("Activity").click();
    window.css("[role=option]").wait();

    println!("\n### The open window\n\n| Case | Median (ms) | Worst (ms) |\n|---|--:|--:|");
    let report = |case: &str, mut times: Vec<f64>| {
        println!("| {case} | {:.0} | {:.0} |", median(&mut times), times[times.len() - 1])
    };
    report("From the journal to a row", (0..SAMPLES).map(|number| time_to_row(&sandbox, &window, number)).collect());
    report("From a key to the next row's details", (0..SAMPLES).map(|_| time_to_details(&window)).collect());
    thread::scope(|scope| {
        let flood = scope.spawn(|| flood(&sandbox));
        let mut times = Vec::new();
        while !flood.is_finished() {
            times.push(time_to_details(&window));
        }
        report("The same during 1,000 events a second", times);
    });
}

fn flood(sandbox: &Sandbox) {
    let started = Instant::now();
    let events = (1_000_000..).flat_map(|number| workload::turn(sandbox, number, journal::now()));
    for (count, event) in events.enumerate().take_while(|_| started.elapsed() < FLOOD) {
        thread::sleep(Duration::from_millis(count as u64).saturating_sub(started.elapsed()));
        journal::append(&sandbox.dirs().journal(), &[event]).expect("could not write the journal");
    }
}

fn time_to_row(sandbox: &Sandbox, window: &Window, number: usize) -> f64 {
    let text = format!("Marker {number}.");
    window.script(&format!(
        "window.seen = new Promise((seen) => new MutationObserver((_, observer) => {{
           if (document.getElementById('events').textContent.includes('{text}')) {{ observer.disconnect(); seen(Date.now()); }}
         }}).observe(document.body, {{ childList: true, characterData: true, subtree: true }}));"
    ));
    thread::sleep(Duration::from_millis(250));
    let event = Event::new(Origin::default(), What::Prompt(Prompt { text: text.into(), title: None, by_person: true }));
    journal::append(&sandbox.dirs().journal(), std::slice::from_ref(&event)).expect("could not write the journal");
    // Asking at once would compete with the work that is being timed.
    thread::sleep(Duration::from_millis(150));
    window.script("return await window.seen").as_f64().expect("no time") - event.at as f64
}

fn time_to_details(window: &Window) -> f64 {
    thread::sleep(Duration::from_millis(100));
    let time = window.script(
        "const [pane, start] = [document.querySelector('[aria-label=Details]'), performance.now()];
         const before = pane.querySelector('.actions');
         document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'j', bubbles: true }));
         do await new Promise(requestAnimationFrame); while (pane.querySelector('.actions') === before);
         return performance.now() - start;",
    );
    time.as_f64().expect("no time")
}

/// What the window asks of a large and of a small history, there and back.
pub fn queries(sandboxes: &[Sandbox; 2]) {
    let desktops = sandboxes.each_ref().map(Desktop::start);
    let windows = desktops.each_ref().map(Window::open);
    windows.iter().for_each(|window| window.click("Not now"));
    table("The history in the window", "ms", ["1,000,000 rows", "10,000 rows"]);
    let cases = [
        ("First page", "events", "{ query: { limit: 100 } }"),
        ("Blocks by a rule", "events", "{ query: { limit: 100, kind: 'blocked', blocker: 'rule' } }"),
        ("Search, a common word", "events", "{ query: { limit: 100, search: 'ledger' } }"),
        ("Search, a rare name", "events", "{ query: { limit: 100, search: 'ledger_417' } }"),
        ("The chart", "days", "{}"),
    ];
    for (case, name, arguments) in cases {
        let script = format!(
            "const start = performance.now();
             for (let n = 0; n < 5; n++) await __TAURI_INTERNALS__.invoke('call', {{ name: '{name}', arguments: {arguments} }});
             return (performance.now() - start) / 5;"
        );
        let rounds: Vec<_> = (0..11)
            .map(|_| windows.each_ref().map(|window| window.script(&script).as_f64().expect("no time")))
            .collect();
        row(case, [0, 1].map(|side| median(&mut rounds.iter().map(|round| round[side]).collect::<Vec<_>>())));
    }
}
