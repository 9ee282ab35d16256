//! The models that are kept, and trainings that can go on.

use crate::components::card;
use crate::components::controls::{action, button};
use crate::platform::{confirm, download};
use crate::state::{self, BUNDLED, KeptModel, State};
use crate::tasks::{keeping, training};
use pinnascope::protocol::Checkpoint;
use std::rc::Rc;
use yew::prelude::*;

pub fn interrupted(state: &State) -> Option<Html> {
    let idle = state.live.is_none();
    let one = |(name, checkpoint): (&String, &Rc<Checkpoint>)| {
        let resume = |label: &str, primary: bool, from: fn(&Rc<Checkpoint>) -> Rc<Checkpoint>| {
            let (name, checkpoint) = (name.clone(), checkpoint.clone());
            action(label, primary, idle, move || training::resume(name.clone(), from(&checkpoint)))
        };
        let (name, kept) = (name.clone(), checkpoint.clone());
        html! {
            <div class="row" data-interrupted="">
                <span>{format!("{}, after {} samples", checkpoint.model.name(), checkpoint.step * checkpoint.model.recipe.batch as u64)}</span>
                {resume("Go on training", true, Rc::clone)}
                {resume("Go on from its best, more gently", false, |checkpoint| Rc::new(checkpoint.gentler()))}
                {action("Keep its best model", false, true, move || training::keep_unfinished(kept.clone()))}
                {button("Discard", move || keeping::forget_checkpoint(&name))}
            </div>
        }
    };
    (!state.interrupted.is_empty())
        .then(|| card("Unfinished trainings", html! { {for state.interrupted.iter().map(one)} }))
}

pub fn models(state: &State) -> Html {
    let row = |kept: &Rc<KeptModel>| {
        let (id, model, is_bundled) = (kept.id.clone(), kept.model.clone(), kept.id == BUNDLED);
        let (chosen, shown) =
            ((!is_bundled).then(|| id.clone()), state.model().is_some_and(|shown| shown.id == id));
        let delete = move || {
            if confirm("Delete this model?") {
                keeping::forget_model(&id);
            }
        };
        html! {
            <tr data-model={kept.id.clone()}>
                <td>{is_bundled.then_some("Bundled: ")}{&kept.notes.name}{" "}<span class="hint">{&kept.notes.remark}</span></td>
                <td><div class="row">
                    <button type="button" disabled={shown} onclick={move |_| state::update(|state| state.route.model.clone_from(&chosen))}>{if shown { "In use" } else { "Use" }}</button>
                    {button("Download", move || download::save("model.safetensors", &model.to_safetensors()))}
                    {(!is_bundled).then(|| button("Delete", delete))}
                </div></td>
            </tr>
        }
    };
    card(
        "Models",
        html! { <div class="scrolls"><table><tbody>{for state.models.iter().map(row)}</tbody></table></div> },
    )
}
