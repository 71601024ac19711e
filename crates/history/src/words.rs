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
    fold(&words.join("\n"))
}

/// Searches ignore case. SQLite would take a NUL for the end of the text.
pub fn fold(text: &str) -> String {
    text.to_lowercase().replace('\0', " ")
}
