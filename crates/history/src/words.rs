use journal::{Blocker, Event, What};

/// What a search looks at.
pub fn of(event: &Event) -> String {
    if event.what.is_bookkeeping() {
        return String::new();
    }
    let mut words: Vec<&str> = Vec::new();
    if let Some(call) = event.what.call() {
        words.extend([call.tool.as_str(), &call.target]);
    }
    match &event.what {
        What::Session(change) => words.extend(change.title.as_deref()),
        What::Prompt(prompt) => words.push(&prompt.text),
        What::Tool(tool) => words.extend(tool.error.as_deref()),
        What::Blocked(block) => {
            words.push(&block.reason);
            match &block.by {
                Blocker::Rule { rule } => words.push(rule),
                Blocker::Hook { command, plugin, .. } => {
                    words.extend([command.as_deref(), plugin.as_deref()].into_iter().flatten())
                }
                _ => {}
            }
        }
        What::Request(request) => words.push(&request.detail),
        What::Turn(turn) => words.push(&turn.message),
        What::Error { code, message } => words.extend([&**code, message]),
        What::Test(run) => {
            words.push(&run.command);
            for failure in &run.failures {
                words.extend([&failure.name, failure.file.as_deref().unwrap_or_default(), &failure.message]);
            }
        }
        What::Check(run) => words.extend([run.check.as_str(), run.file.as_deref().unwrap_or_default(), &run.message]),
        What::Todo(todo) => words.extend([todo.file.as_str(), &todo.text]),
        What::Hook(run) => words.extend([run.event.as_str(), run.command.as_deref().unwrap_or_default(), &run.output]),
        What::Problem { message } => words.push(message),
        What::Step { .. } | What::Interrupted | What::Other { .. } => {}
    }
    if !event.what.is_routine() {
        words.extend(event.origin.project.as_deref().and_then(|root| root.rsplit(['/', '\\']).next()));
        words.extend(event.origin.branch.as_deref());
    }
    let blocker = if let What::Blocked(block) = &event.what { Some(block.by.name()) } else { None };
    let tool = event.what.call().map(|call| call.tool.as_str());
    let tags = tags([Some(event.what.kind().name()), event.origin.project.as_deref(), tool, blocker]);
    // With the padding, a run of three characters starts at every character of the text.
    tags.chain([fold(&words.join("\n")), "\n\n".to_owned()]).collect()
}

/// For a kind, a project, a tool and a blocker, three private characters each. The search index can then skip
/// straight to the rows that hold both a word and a filter's value. Two values may share a tag.
pub fn tags(values: [Option<&str>; 4]) -> impl Iterator<Item = String> {
    const PRIVATE_USE: u32 = 0xe000;
    const EACH: u32 = 1_600;
    (0..).zip(values).filter_map(|(column, value)| {
        let tag = char::from_u32(PRIVATE_USE + column * EACH + crc32fast::hash(value?.as_bytes()) % EACH)?;
        Some(String::from_iter([tag; 3]))
    })
}

/// Searches ignore case. SQLite would take a NUL for the end of the text.
pub fn fold(text: &str) -> String {
    text.to_lowercase().replace('\0', " ")
}
