//! What a study is made of, and the button that runs it.

use super::{StudyProps, estimate::Estimate};
use crate::components::controls::{action, button, entry, select, toggle};
use crate::components::maybe;
use crate::components::{card, hint, hooks::use_snapshot};
use crate::platform::download;
use crate::state;
use crate::tasks::{exports, keeping, study as task};
use itertools::Itertools;
use pinnascope::document::Document;
use pinnascope::recipe::Preset;
use pinnascope::study::Study;
use pinnascope::wording::counted;
use std::rc::Rc;
use yew::prelude::*;

fn to_study<T>(change: impl Fn(&mut Study, T) + 'static) -> impl Fn(T) + 'static {
    move |value| state::update(|state| change(Rc::make_mut(&mut state.study), value))
}

fn set_member<T: PartialEq>(list: &mut Vec<T>, item: T, present: bool) {
    list.retain(|other| *other != item);
    list.extend(present.then_some(item));
}

#[component]
pub(super) fn Design(StudyProps { study }: &StudyProps) -> Html {
    let state = use_snapshot();
    let preset = |preset: Preset| {
        toggle(
            preset.title(),
            study.presets.contains(&preset),
            to_study(move |study, on| set_member(&mut study.presets, preset, on)),
        )
    };
    let adjusted = Some(state.settings.recipe.clone())
        .filter(|recipe| *recipe != recipe.preset.recipe() && !study.recipes.contains(recipe));
    let recipes = study.recipes.iter().cloned().chain(adjusted).map(|recipe| {
        toggle(
            recipe.title(),
            study.recipes.contains(&recipe),
            to_study(move |study, on| set_member(&mut study.recipes, recipe.clone(), on)),
        )
    });
    let cohorts = study.cohorts();
    let cohort = |name: &String| {
        let (own, all) = (name.clone(), cohorts.clone());
        let trained = study.train_on.as_ref().is_none_or(|wanted| wanted.contains(name));
        toggle(
            name,
            trained,
            to_study(move |study, on| {
                set_member(study.train_on.get_or_insert_with(|| all.clone()), own.clone(), on)
            }),
        )
    };
    let saved = (state.saved_studies.len() > 1).then(|| {
        let describe = |study: &Study| {
            format!(
                "{} on {}, {}",
                study.arms().iter().filter(|arm| !arm.is_baseline).map(|arm| &arm.title).join(" + "),
                study.databases().join(", "),
                counted(study.seeds.len(), "seed")
            )
        };
        let options = state.saved_studies.values().map(|saved| (saved.clone(), describe(saved)));
        select("Earlier studies", options, &state.study, keeping::keep_study)
    });
    let (fault, running) = (study.validate().err(), state.is_running(task::TITLE));
    let is_pinned = !state.study.files.is_empty() && **study != state.library.study(study);
    let exported = study.clone();
    let contents = html! {
        <>
            <fieldset><legend>{"Presets"}</legend>{for Preset::ALL.into_iter().filter(|&preset| preset != Preset::Linear).map(preset)}{for recipes}</fieldset>
            <fieldset>
                <legend>{"Train on"}</legend>
                {for cohorts.iter().map(cohort)}
                {toggle("All combined", study.combined, to_study(|study, on| study.combined = on))}
                {toggle("Each database left out in turn", study.leave_one_out, to_study(|study, on| study.leave_one_out = on))}
            </fieldset>
            <div class="row tight">
                {entry("Number of seeds", Some(study.seeds.len()), to_study(|study, count: Option<usize>| study.seeds = (0..count.unwrap_or(1).clamp(1, 100) as u64).collect()))}
                {entry("Epochs (empty: in full)", study.epochs, to_study(|study, epochs| study.epochs = epochs))}
                {toggle("Ten-fold cross-validation", study.cross_validate, to_study(|study, on| study.cross_validate = on))}
                {toggle("Linear baseline", study.linear_baseline, to_study(|study, on| study.linear_baseline = on))}
                {maybe(saved)}
            </div>
            if study.files.is_empty() {
                {hint("A study needs data. Drop a folder for each database, add the simulated listeners in Data, or drop a study's JSON file.")}
            } else if let Some(fault) = &fault {
                <p class="flag">{format!("This study cannot run: {fault}.")}</p>
            } else {
                <Estimate study={study.clone()} />
            }
            <div class="row">
                {action("Run the study", true, fault.is_none() && !running, task::start)}
                if fault.is_none() {
                    {button("Export as JSON", move || download::save("study.json", exported.to_json().as_bytes()))}
                    {action("HTML report", false, true, || exports::html_report(&[exports::Part::Study]))}
                }
                {maybe(is_pinned.then(|| button("Use the files and roles of the Data view", || to_study(|study, ()| (study.files, study.train_on) = (Vec::new(), None))(()))))}
            </div>
        </>
    };
    card("Design a study", contents)
}
