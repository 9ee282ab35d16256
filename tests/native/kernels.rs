//! Each fused kernel against Burn's stock operations, forward and gradient.

use crate::support::{assert_close, noise, seeded};
use burn::tensor::module::{conv1d, max_pool1d};
use burn::tensor::ops::{ConvOptions, MaxPoolOptions};
use burn::tensor::{Device, Tensor, activation};
use pinnascope::network::kernels::{AdamStep, adam, average, convolve, cross_entropy, draw, gather};
use pinnascope::network::{read, upload};
use pinnascope::recipe::Convolution;
use proptest::prelude::*;

fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    pollster::block_on(read(tensor)).unwrap()
}

fn stock(input: Tensor<3>, parameters: Tensor<1>, layer: Convolution) -> Tensor<3> {
    let [batch, ..] = input.dims();
    let part = |range: std::ops::Range<usize>| parameters.clone().narrow(0, range.start, range.len());
    let weights = part(layer.weights()).reshape([layer.filters, layer.taps, layer.channels]).swap_dims(1, 2);
    let zeros =
        |length| (length > 0).then(|| Tensor::zeros([batch, length, layer.channels], &input.device()));
    let padded = [zeros(layer.pad_before), Some(input.clone()), zeros(layer.pad_after)]
        .into_iter()
        .flatten()
        .collect();
    let options = ConvOptions::new([layer.stride], [0], [1], 1);
    let sums = conv1d(Tensor::cat(padded, 1).swap_dims(1, 2), weights, Some(part(layer.biases())), options);
    let active = if layer.relu { activation::relu(sums) } else { sums };
    (if layer.pool { max_pool1d(active, MaxPoolOptions::new([2])) } else { active }).swap_dims(1, 2)
}

fn compare(layer: Convolution, batch: usize, seed: u64) {
    let device = Device::flex();
    let count = layer.biases().end + 3;
    let results = [convolve, stock].map(|operation| {
        let input = upload(
            noise(seed, batch * layer.length * layer.channels),
            [batch, layer.length, layer.channels],
            &device,
        );
        let (input, parameters) = (
            input.autodiff().require_grad(),
            upload(noise(seed + 1, count), [count], &device).autodiff().require_grad(),
        );
        let output = operation(input.clone(), parameters.clone(), layer);
        let weights = upload(noise(seed + 2, output.dims().iter().product()), output.dims(), &device);
        let gradients = (output.clone() * weights).sum().backward();
        [
            values(output.inner()),
            values(input.grad(&gradients).unwrap()),
            values(parameters.grad(&gradients).unwrap()),
        ]
    });
    for (ours, theirs) in results[0].iter().zip(&results[1]) {
        assert_close(ours, theirs, 1e-4);
    }
}

fn layer(length: usize, channels: usize, filters: usize, taps: usize) -> Convolution {
    let (pad_before, pad_after) = ((taps - 1) / 2, taps / 2);
    Convolution {
        length,
        channels,
        filters,
        taps,
        stride: 1,
        pad_before,
        pad_after,
        relu: true,
        pool: true,
        offset: 5,
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn small_layers_match_stock_burn(
        (length, taps) in (1..40usize).prop_flat_map(|length| (Just(length), 1..=length)),
        channels in 1..7usize, filters in 1..14usize, stride in 1..3usize, batch in 1..6usize,
        padded: bool, relu: bool, pool: bool, seed in 0..1000u64,
    ) {
        let mut layer = Convolution { stride, relu, pool: false, ..layer(length, channels, filters, taps) };
        if !padded {
            (layer.pad_before, layer.pad_after) = (0, 0);
        }
        layer.pool = relu && pool && layer.output_length() > 1;
        compare(layer, batch, seed);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Layers this wide and long take the way through the FFT.
    #[test]
    fn spectral_layers_match_stock_burn(
        length in prop_oneof![26..29usize, 55..65usize, 110..137usize],
        channels in 2..5usize, filters in 2..5usize, taps in 13..17usize, pool: bool, seed in 0..1000u64,
    ) {
        compare(Convolution { pool, ..layer(length, 8 * channels, 8 * filters, taps) }, 13, seed);
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn averages_match_stock_burn(shape in [1..5usize, 1..40usize, 1..9usize], seed in 0..1000u64) {
        let device = Device::flex();
        let results = [average, |input: Tensor<3>| input.mean_dim(1)].map(|operation| {
            let input = upload(noise(seed, shape.iter().product()), shape, &device).autodiff().require_grad();
            let output = operation(input.clone());
            let weights = upload(noise(seed + 1, shape[0] * shape[2]), output.dims(), &device);
            let gradient = input.grad(&(output.clone() * weights).sum().backward()).unwrap();
            [values(output.inner()), values(gradient)].concat()
        });
        assert_close(&results[0], &results[1], 1e-6);
    }
}

#[test]
fn cross_entropy_matches_log_softmax() {
    let device = Device::flex();
    let targets = upload((0..45).map(|at| f32::from(at % 10 == 0)).collect(), [5, 9], &device);
    let ours = |logits| cross_entropy(logits, targets.clone()).sum();
    let theirs = |logits| (activation::log_softmax(logits, 1) * targets.clone()).sum() / -5.0;
    let results = [&ours as &dyn Fn(Tensor<2>) -> Tensor<1>, &theirs].map(|loss_of| {
        let logits = (upload(noise(1, 45), [5, 9], &device) * 8.0).autodiff().require_grad();
        let loss = loss_of(logits.clone());
        [values(logits.grad(&loss.backward()).unwrap()), values(loss.inner())].concat()
    });
    assert_close(&results[0], &results[1], 1e-5);
}

#[test]
fn adam_matches_its_formula_in_stock_operations() {
    let vector = |seed, count| upload(noise(seed, count), [count], &Device::flex());
    let (parameters, gradient, moments) = (vector(1, 11), vector(2, 11), vector(3, 22).abs());
    let step = AdamStep { shrink: 0.99, beta1: 0.9, beta2: 0.99, step_size: 0.1, variance_scale: 3.0 };
    let mean = moments.clone().narrow(0, 0, 11) * 0.9 + gradient.clone() * 0.1;
    let variance = moments.clone().narrow(0, 11, 11) * 0.99 + gradient.clone() * gradient.clone() * 0.01;
    let expected = parameters.clone() * 0.99 - mean.clone() * 0.1 / (variance.clone().sqrt() * 3.0 + 1e-8);
    let [new_parameters, new_moments] = adam(parameters, moments, gradient, step);
    assert_close(&values(new_parameters), &values(expected), 1e-5);
    assert_close(&values(new_moments), &values(Tensor::cat(vec![mean, variance], 0)), 1e-5);
}

#[test]
fn gather_stretches_colours_and_blanks() {
    let (device, bins) = (Device::flex(), 9);
    // Row 1 rises by one a bin in the near ear and by ten in the far one.
    let rows: Vec<f32> =
        [vec![0.0; 2 * bins], (0..bins).flat_map(|bin| [bin as f32, 10.0 * bin as f32]).collect()].concat();
    let tables = noise(4, (2 + draw::RIPPLES) * 2 * bins + 7);
    let mut draws = vec![0.0; draw::WIDTH];
    draws[..draw::COLOUR].copy_from_slice(&[1.0, 1.25, 2.0, 8.0, 0.5, 7.0]);
    draws[draw::COLOUR + 2..][..2].copy_from_slice(&[2.0, -3.0]);
    let expected = |at: usize| match at / 2 {
        bin @ 2..8 => {
            let stretched = (bin as f32 * 1.25).min(8.0) * [1.0, 10.0][at % 2];
            stretched + [2.0, -3.0][at % 2] * tables[2 * 2 * bins + at] + 0.5 * tables[9 * 2 * bins + 7 + at]
        }
        _ => tables[at],
    };
    let batch = gather(
        upload(rows, [2, bins, 2], &device),
        upload(draws, [1, draw::WIDTH], &device),
        upload(tables.clone(), [tables.len()], &device),
    );
    assert_close(&values(batch), &(0..2 * bins).map(expected).collect::<Vec<_>>(), 1e-6);
}
