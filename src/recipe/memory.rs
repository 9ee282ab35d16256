//! How much of a collection a training holds in memory.
//!
//! The budget is the same on every machine, since it decides which rows are used, and so the weights.

use super::Recipe;
use crate::corpus::Member;

const TRAINING_BYTES: usize = 1 << 30;

fn row_bytes(recipe: &Recipe) -> usize {
    2 * recipe.front_end.bins() * size_of::<f32>()
}

pub fn most_rows(recipe: &Recipe) -> usize {
    TRAINING_BYTES / row_bytes(recipe)
}

pub fn rows_of(recipe: &Recipe, member: &Member) -> usize {
    (member.directions() as f32 * recipe.share).ceil() as usize
}

pub fn rows_wanted(recipe: &Recipe, members: &[Member]) -> usize {
    members.iter().map(|member| rows_of(recipe, member)).sum()
}

/// About what a worker needs for a training, with its validation rows and its working space.
pub fn training_bytes(recipe: &Recipe, members: &[Member]) -> u64 {
    (rows_wanted(recipe, members).min(most_rows(recipe)) * row_bytes(recipe)) as u64 * 9 / 8 + (100 << 20)
}

/// The most rows that each file may give for all to fit in `most_rows`. Small files stay whole.
pub fn rows_for_each(counts: &[usize], most_rows: usize) -> usize {
    let (mut sorted, mut left) = (counts.to_vec(), most_rows);
    sorted.sort_unstable();
    for (place, &count) in sorted.iter().enumerate() {
        let even_share = left / (sorted.len() - place);
        if count > even_share {
            return even_share.max(1);
        }
        left -= count;
    }
    usize::MAX
}
