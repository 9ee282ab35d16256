//! What the browser keeps, and the project file.

use crate::components::controls::{action, button};
use crate::components::{card, hint};
use crate::platform::confirm;
use crate::state::State;
use crate::tasks::{
    self,
    exports::{self, Part},
    keeping, shelf,
};
use itertools::Itertools;
use pinnascope::wording::counted;
use yew::prelude::*;

/// Each kind of stored item, and how its names start.
const KINDS: [(&str, &[&str]); 6] = [
    ("Files and their corrections", &["files/"]),
    ("Models", &["models/"]),
    ("Unfinished trainings", &["checkpoints/"]),
    ("Studies and their runs", &["studies/", "runs/", "unfinished-runs/"]),
    ("Trials of the listening game", &["trials/"]),
    ("Settings and roles", &["project.json", "roles/"]),
];

pub fn kept(state: &State) -> Html {
    let row = |(kind, prefixes): (&'static str, &'static [&'static str])| {
        let items = state
            .stored
            .iter()
            .filter(|(name, _)| prefixes.iter().any(|prefix| name.starts_with(prefix)))
            .collect_vec();
        let (count, bytes) = (
            items.iter().filter(|(name, _)| name.ends_with(".json")).count(),
            items.iter().map(|item| item.1).sum::<u64>(),
        );
        let delete = move |_| {
            if confirm(&format!("Delete what this browser keeps of: {kind}?")) {
                tasks::spawn(async { Ok(shelf::clear(prefixes).await?) });
            }
        };
        (!items.is_empty()).then(|| html! {
            <tr data-kept={kind}>
                <td>{kind}</td><td>{count}</td><td>{format!("{:.1} MB", bytes as f64 / 1e6)}</td>
                <td><button type="button" aria-label={format!("Delete: {kind}")} onclick={delete}>{"Delete"}</button></td>
            </tr>
        })
    };
    let awaited = &state.library.awaited;
    let forget_awaited = || {
        let records = crate::state::update(|state| std::mem::take(&mut state.library.awaited));
        keeping::forget_records(records.iter().cloned());
    };
    let contents = html! {
        <>
            if state.stored.is_empty() {
                {hint("Nothing is kept yet. Files, corrections, models and studies will stay in this browser until you delete them.")}
            } else {
                <div class="scrolls"><table>
                    <thead><tr><th scope="col">{"Kept in this browser"}</th><th scope="col">{"Items"}</th><th scope="col">{"Size"}</th><th scope="col"><span class="unseen">{"Delete"}</span></th></tr></thead>
                    <tbody>{for KINDS.into_iter().filter_map(row)}</tbody>
                </table></div>
                {hint("What you delete here stays open in this tab until you reload it.")}
            }
            if !awaited.is_empty() {
                <p class="flag">{format!("Your work is missing {}, such as {}. Drop what is missing to go on.", counted(awaited.len(), "file"), awaited.iter().take(3).map(|record| &record.path).join(", "))}</p>
                {button("Forget those files", forget_awaited)}
            }
            <div class="row">
                {button("Save project", exports::project)}
                {action("HTML report", false, true, || exports::html_report(&[Part::Model, Part::Study]))}
            </div>
            {hint("A project is one zip of your settings, corrections, split, models and results. It names the SOFA files by hash, without copying them. Drop it on the page to open it.")}
        </>
    };
    card("Your work", contents)
}
