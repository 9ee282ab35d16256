//! The files that take work out of the page.

use super::keeping;
use crate::platform::download;
use crate::state;
use crate::workers::{Job, Place, Stop, glance};
use pinnascope::export::{ArrayFiles, model_blocks, report, study_blocks};
use pinnascope::project;
use pinnascope::protocol::Tabulate;
use pinnascope::study::Results;

pub fn project() {
    download::save("pinnascope-project.zip", &project::zip(keeping::project_items(&state::current())));
}

/// The model on show with the maps on show, then the study if any of it has run.
pub async fn html_report() -> Result<(), Stop> {
    let (state, mut blocks) = (state::current(), Vec::new());
    if let Some(kept) = state.model() {
        let mut shown = None;
        if let (Some(member), Some(request)) = (state.listener(), state.cone_request()) {
            shown = Some((member, glance(request, || true).await?));
        }
        let shown = shown.as_ref().map(|(member, explanation)| (*member, explanation));
        blocks.extend(model_blocks(&kept.model, &kept.notes, shown, state.route.look()));
    }
    let study = state.active_study();
    let results = Results::new(&study, &state.runs);
    if results.runs.iter().any(|(_, result)| result.is_some()) {
        let (survey, comparison) = state.analyses_of(&study);
        blocks.extend(study_blocks(&results, survey.as_deref(), comparison.as_deref()));
    }
    download::save("pinnascope-report.html", report("Pinnascope report", &blocks).as_bytes());
    Ok(())
}

/// Every direction of the listener on show, as `.npy` files in a zip.
pub async fn arrays() -> Result<(), Stop> {
    let state = state::current();
    let (member, kept) = state.listener().zip(state.model()).ok_or("Choose a listener and a model first.")?;
    let explain = (kept.model.clone(), state.methods(&kept.model)[0]);
    let mut items = Vec::new();
    Job::run("Making arrays", async |job| {
        for explain in [None, Some(explain)] {
            let arrays =
                job.ask(Place::Cpu, 0, Tabulate { member: member.clone(), explain: explain.clone() }).await?;
            let files = ArrayFiles(explain.as_ref().map(|(model, method)| (&**model, *method)));
            let rows = files.rows(0, &arrays);
            for (name, mut bytes) in files.starts(arrays.directions.len()) {
                bytes.extend(rows.iter().filter(|row| row.0 == name).flat_map(|row| &row.1));
                items.retain(|(other, _)| other != name);
                items.push((name.to_owned(), bytes));
            }
        }
        Ok(())
    })
    .await?;
    download::save("pinnascope-arrays.zip", &project::zip(items));
    Ok(())
}
