//! Maps made of the last convolution's cells.

use super::{centred, pull_back};
use crate::geometry::SECTORS;
use crate::network::Network;
use crate::recipe::Step;
use burn::tensor::Tensor;

/// The logits, the last convolution's activations, and the gradient in them of the weighted logits.
fn through_head(
    network: &Network,
    inputs: Tensor<3>,
    weights: Tensor<2>,
) -> (Tensor<2>, Tensor<3>, Tensor<3>) {
    let (trunk, head) = network.plan.steps.split_at(network.plan.trunk());
    let activations = network.run(trunk, inputs);
    let logits = |activations| network.run(head, activations).reshape([-1, SECTORS as i32]);
    let (logits, gradient) = pull_back(activations.clone(), logits, |_| weights);
    (logits, activations, gradient)
}

/// Adds up the channels. A map's cells share the axis equally, so the ends on which unpadded layers
/// centre no cell get empty ones.
fn across_the_axis(network: &Network, evidence: Tensor<3>) -> Tensor<3> {
    let (field, [batch, cells, _]) = (network.plan.field(), evidence.dims());
    let missing = (network.plan.bins / field.step).saturating_sub(cells);
    let first_centre = field.first as f32 + field.width as f32 / 2.0;
    let before = ((first_centre / field.step as f32 - 0.5).round() as usize).min(missing);
    let empty = |count: usize| (count > 0).then(|| Tensor::zeros([batch, count, 1], &network.device()));
    let parts = [empty(before), Some(evidence.sum_dim(2)), empty(missing - before)];
    Tensor::cat(parts.into_iter().flatten().collect(), 1).swap_dims(1, 2)
}

/// The class activation map (De Rus et al., equation 2). The head is linear, so its gradient is its weights.
///
/// After an average, the cells' mean plus the bias is the logit. Under a dense layer that keeps
/// position, their sum plus the centred bias is the logit less the mean logit.
pub fn cam(network: &Network, inputs: Tensor<3>, targets: Tensor<2>) -> (Tensor<2>, Tensor<3>) {
    let weights = match network.plan.steps[network.plan.trunk()] {
        Step::Average => targets * network.plan.field().cells as f32,
        _ => centred(targets),
    };
    let (logits, activations, gradient) = through_head(network, inputs, weights);
    (logits, across_the_axis(network, activations * gradient))
}

/// Grad-CAM (Selvaraju et al., 2017) of the sector's logit, without its final ReLU so that it keeps its sign.
pub fn grad_cam(network: &Network, inputs: Tensor<3>, targets: Tensor<2>) -> (Tensor<2>, Tensor<3>) {
    let (logits, activations, gradient) = through_head(network, inputs, targets);
    (logits, across_the_axis(network, activations * gradient.mean_dim(1)))
}
