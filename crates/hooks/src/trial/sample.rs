//! What a hook is sent when it is tried.

use std::path::Path;

use claude::ToolCall;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use ts_rs::TS;

use crate::{Event, Subject, json::members, matcher};

pub(super) const SESSION_ID: &str = "00000000-0000-4000-8000-000000000000";

/// Fields of a hook's input, such as `tool_name` and `tool_input`, or `prompt`. The rest is filled in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "HookSample")]
pub struct Sample(pub Map<String, Value>);

fn fields(object: Value) -> Map<String, Value> {
    if let Value::Object(fields) = object { fields } else { Map::new() }
}

/// The field that an event's matcher is compared with.
fn subject_field(event: &Event) -> Option<&'static str> {
    Some(match event.name {
        _ if event.subject == Subject::Tool => "tool_name",
        "SessionStart" | "ConfigChange" => "source",
        "Notification" => "notification_type",
        "StopFailure" => "error",
        "SubagentStart" | "SubagentStop" => "agent_type",
        "PreCompact" | "PostCompact" | "Setup" => "trigger",
        "SessionEnd" => "reason",
        "InstructionsLoaded" => "load_reason",
        _ => return None,
    })
}

fn tool_input(tool: &str, folder: &Path) -> Value {
    let file = folder.join("example.txt");
    match tool {
        "Bash" | "PowerShell" | "Monitor" => json!({ "command": "git status", "description": "Show the status" }),
        "Edit" => json!({ "file_path": file, "old_string": "old", "new_string": "new", "replace_all": false }),
        "Write" => json!({ "file_path": file, "content": "example\n" }),
        "Read" => json!({ "file_path": file }),
        "NotebookEdit" => json!({ "notebook_path": folder.join("example.ipynb"), "new_source": "print(1)" }),
        "Glob" | "Grep" => json!({ "pattern": "example", "path": folder }),
        "WebFetch" => json!({ "url": "https://example.com/", "prompt": "Summarise the page" }),
        "WebSearch" => json!({ "query": "example" }),
        "Agent" => json!({ "description": "Look around", "prompt": "List the files", "subagent_type": "Explore" }),
        _ => json!({}),
    }
}

fn event_fields(event: &Event, folder: &Path) -> Value {
    match event.name {
        "PreToolUse" => json!({ "tool_use_id": "toolu_example" }),
        "PermissionRequest" => json!({ "permission_suggestions": [] }),
        "PermissionDenied" => json!({ "tool_use_id": "toolu_example", "reason": "Refused" }),
        "PostToolUse" => json!({ "tool_use_id": "toolu_example", "tool_response": {}, "duration_ms": 1 }),
        "PostToolUseFailure" => {
            json!({ "tool_use_id": "toolu_example", "error": "Exit code 1", "is_interrupt": false })
        }
        "PostToolBatch" => json!({ "tool_calls": [] }),
        "UserPromptSubmit" => json!({ "prompt": "Fix the failing test" }),
        "Notification" => json!({ "message": "Claude needs your permission" }),
        "Stop" | "SubagentStop" => {
            json!({ "stop_hook_active": false, "last_assistant_message": "Done.", "background_tasks": [], "session_crons": [] })
        }
        "StopFailure" => json!({ "last_assistant_message": "API Error" }),
        "Interrupt" => json!({ "source": "user", "reason": "stop" }),
        "SubagentStart" => json!({ "agent_id": "example" }),
        "PreCompact" => json!({ "custom_instructions": null }),
        "PostCompact" => json!({ "compact_summary": "The work so far." }),
        "ConfigChange" => json!({ "file_path": folder.join(".claude").join("settings.json") }),
        "InstructionsLoaded" => json!({ "file_path": folder.join("CLAUDE.md"), "memory_type": "Project" }),
        "CwdChanged" => json!({ "old_cwd": folder, "new_cwd": folder }),
        "FileChanged" => json!({ "file_path": folder.join("example.txt"), "event": "change" }),
        "WorktreeCreate" => json!({ "name": "example" }),
        "TaskCreated" | "TaskCompleted" => json!({ "task_id": "1", "task_subject": "Fix the failing test" }),
        _ => json!({}),
    }
}

impl Sample {
    /// A call, such as one from the history by way of [`ToolCall::from_record`].
    pub fn of_call(call: &ToolCall) -> Self {
        Self(fields(json!({ "tool_name": call.name, "tool_input": call.input })))
    }

    /// With what is left out filled in by harmless values that `matcher` matches.
    pub(super) fn completed(&self, event: &Event, matcher: Option<&str>, folder: &Path) -> Self {
        let mut all = Map::new();
        if let Some(field) = subject_field(event) {
            let matcher = matcher.unwrap_or_default();
            let guess = matcher.split('|').next().unwrap_or_default().replace(".*", "example");
            let subject = event.reach(matcher).names.first().map_or(guess, |name| (*name).to_owned());
            let subject = self.0.get(field).and_then(Value::as_str).unwrap_or(&subject);
            all.insert(field.into(), subject.into());
            if event.subject == Subject::Tool {
                let mut input = fields(tool_input(subject, folder));
                input.extend(
                    self.0.get("tool_input").into_iter().flat_map(members).map(|(k, v)| (k.clone(), v.clone())),
                );
                all.insert("tool_input".into(), input.into());
            }
        }
        all.extend(fields(event_fields(event, folder)));
        all.extend(self.0.clone().into_iter().filter(|(key, _)| key != "tool_input"));
        Self(all)
    }

    pub(super) fn payload(&self, event: &Event, folder: &Path, transcript: &Path) -> Value {
        let mut payload = self.0.clone();
        payload.entry("permission_mode").or_insert("default".into());
        payload.extend(fields(json!({
            "session_id": SESSION_ID, "transcript_path": transcript, "cwd": folder, "hook_event_name": event.name,
        })));
        payload.into()
    }

    /// The subject of the sample, if the matcher does not match it.
    pub(super) fn unmatched(&self, event: &Event, matcher: Option<&str>) -> Option<&str> {
        self.0.get(subject_field(event)?)?.as_str().filter(|subject| !matcher::matches(matcher, subject))
    }

    pub(super) fn call(&self) -> Option<ToolCall> {
        serde_json::from_value(self.0.clone().into()).ok()
    }
}
