//! Burn's backward steps for the fused operations, for any backend that has [`Kernels`].

use super::{Differentiable, Kernels};
use crate::recipe::Convolution;
use burn::backend::{TensorMetadata, tensor::FloatTensor};
use burn::tensor::Shape;
use burn_autodiff::checkpoint::{base::Checkpointer, strategy::CheckpointStrategy};
use burn_autodiff::ops::{Backward, Ops, OpsKind, unary};
use burn_autodiff::{Autodiff, grads::Gradients};

#[derive(Debug)]
struct Convolve;

impl<B: Kernels> Backward<B, 2> for Convolve {
    /// The memo, and the parameters if their gradient is wanted.
    type State = (B::Memo, Option<FloatTensor<Autodiff<B>>>);

    fn backward(self, ops: Ops<Self::State, 2>, all: &mut Gradients, _: &mut Checkpointer) {
        let (memo, parameters) = ops.state;
        let [input_node, parameter_node] = ops.parents;
        // Taking the later layers' gradient out and adding to it in place saves a full-size sum.
        let so_far = parameters.map(|parameters| {
            all.remove::<B>(&parameters).unwrap_or_else(|| {
                let values = parameters.primitive();
                B::float_zeros(values.shape(), &values.device(), values.dtype().into())
            })
        });
        let gradients = B::backward(memo, all.consume::<B>(&ops.node), so_far, input_node.is_some());
        for (node, gradient) in [(input_node, gradients.input), (parameter_node, gradients.parameters)] {
            if let (Some(node), Some(gradient)) = (node, gradient) {
                all.register::<B>(node.id, gradient);
            }
        }
    }
}

#[derive(Debug)]
struct Average;

impl<B: Kernels> Backward<B, 1> for Average {
    /// Of the input.
    type State = Shape;

    fn backward(self, ops: Ops<Self::State, 1>, all: &mut Gradients, _: &mut Checkpointer) {
        let positions = ops.state[1] as f32;
        unary::<B, _>(ops.parents, ops.node, all, |gradient| {
            B::float_expand(B::float_div_scalar(gradient, positions.into()), ops.state)
        });
    }
}

#[derive(Debug)]
struct CrossEntropy;

impl<B: Kernels> Backward<B, 1> for CrossEntropy {
    type State = FloatTensor<B>;

    fn backward(self, ops: Ops<Self::State, 1>, all: &mut Gradients, _: &mut Checkpointer) {
        unary::<B, _>(ops.parents, ops.node, all, |gradient| B::float_mul(ops.state, gradient));
    }
}

impl<B: Kernels, C: CheckpointStrategy> Differentiable for Autodiff<B, C> {
    fn convolve(
        input: FloatTensor<Self>,
        parameters: FloatTensor<Self>,
        layer: Convolution,
    ) -> FloatTensor<Self> {
        let forward =
            |tracked| B::forward(input.primitive().clone(), parameters.primitive().clone(), layer, tracked);
        match Convolve.prepare::<C>([input.node(), parameters.node()]).compute_bound().stateful() {
            OpsKind::Tracked(step) => {
                let (output, memo) = forward(true);
                step.finish((memo, parameters.is_tracked().then(|| parameters.clone())), output)
            }
            OpsKind::UnTracked(step) => step.finish(forward(false).0),
        }
    }

    fn average(activations: FloatTensor<Self>) -> FloatTensor<Self> {
        let (shape, means) = (activations.shape(), B::average(activations.primitive().clone()));
        match Average.prepare::<C>([activations.node()]).compute_bound().stateful() {
            OpsKind::Tracked(step) => step.finish(shape, means),
            OpsKind::UnTracked(step) => step.finish(means),
        }
    }

    fn cross_entropy(logits: FloatTensor<Self>, targets: FloatTensor<Self>) -> FloatTensor<Self> {
        let [losses, slopes] = B::losses_and_slopes(logits.primitive().clone(), targets.into_primitive());
        match CrossEntropy.prepare::<C>([logits.node()]).compute_bound().stateful() {
            OpsKind::Tracked(step) => step.finish(slopes, losses),
            OpsKind::UnTracked(step) => step.finish(losses),
        }
    }
}
