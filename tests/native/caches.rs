//! What a worker keeps must never change an answer.

use crate::support::{Bench, assert_close, sample};
use pinnascope::corpus::Member;
use pinnascope::health::Repairs;
use pinnascope::protocol::{Event, Explain, Lens, Open, Opened, Selection, Tabulate};
use pinnascope::recipe::{Method, Model, Target};
use pinnascope::simulate::Parts;
use std::rc::Rc;

#[test]
fn spectra_are_the_same_held_cached_or_read_again() {
    let bench = Bench::new();
    let cached = bench.simulated(1, Parts::default()).remove(0);
    let spectra = |bench: &Bench, member: &Member| {
        bench.ask(Tabulate { member: member.clone(), explain: None }).spectra
    };
    let (expected, uncached) = (spectra(&bench, &cached), Member { cache: None, ..cached.clone() });
    for alone in [true, false] {
        let bench = Bench::new();
        let opened =
            bench.ask(Open { origin: cached.origin, repairs: cached.repairs, cache_bytes: 0, alone });
        assert!(matches!(opened, Ok(Opened::Recording { cache: None, .. })));
        let warned = bench.0.host.events.take().iter().any(|event| matches!(event, Event::Notice(_)));
        assert_eq!(warned, !alone);
        assert_eq!(spectra(&bench, &uncached), expected);
        let repairs = Repairs { window_ms: Some(0.5), ..Repairs::default() };
        assert_ne!(spectra(&bench, &Member { repairs, ..uncached.clone() }), expected);
    }
}

#[test]
fn a_cone_is_the_same_whatever_was_shown_before() {
    let members = Bench::new().simulated(2, Parts::default());
    for preset in ["quick", "thuillier-wb"] {
        let model = Rc::new(Model::from_safetensors(&sample(&format!("{preset}.safetensors"))).unwrap());
        let cone = |bench: &Bench, member: usize, target, lateral_deg| {
            let (model, methods, hearing) = (model.clone(), vec![Method::DeepTaylor], Default::default());
            let explanation = bench.ask(Explain {
                member: Member { cache: None, ..members[member].clone() },
                selection: Selection::Cone { lateral_deg },
                lens: Lens::Model { model, methods, target, hearing, by_filter: false },
            });
            let numbers = explanation.spots.into_iter().flat_map(|spot| {
                let maps = spot.saliency.into_iter().flat_map(|map| map.values);
                maps.chain(spot.probabilities).chain(spot.input.concat())
            });
            numbers.collect::<Vec<f32>>()
        };
        let used = Bench::new();
        let steps = [
            (0, Target::True, 20.0),
            (0, Target::True, 24.0),
            (0, Target::True, 20.0),
            (1, Target::True, 20.0),
            (1, Target::Predicted, 20.0),
        ];
        for (member, target, lateral_deg) in steps {
            let expected = cone(&Bench::new(), member, target, lateral_deg);
            assert_close(&cone(&used, member, target, lateral_deg), &expected, 1e-4);
        }
    }
}
