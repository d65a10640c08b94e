//! Named tensors of a checked shape, from the `model.safetensors` that transformers writes.

use bytemuck::pod_collect_to_vec;
use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};

use super::{CONFIG_FILE, invalid};
use crate::error::Result;

pub struct Weights<'file> {
    tensors: SafeTensors<'file>,
}

impl<'file> Weights<'file> {
    pub fn parse(bytes: &'file [u8]) -> Result<Self> {
        let tensors = SafeTensors::deserialize(bytes).map_err(|cause| {
            invalid(format!(
                "it is no complete safetensors file ({cause}): download it again, with Git LFS if \
                 you cloned it"
            ))
        })?;
        Ok(Self { tensors })
    }

    /// The first name, in alphabetical order, that has `part` in it.
    pub fn name_containing(&self, part: &str) -> Option<&str> {
        self.tensors.names().into_iter().filter(|name| name.contains(part)).min()
    }

    /// The values of a tensor, row by row.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let tensor = spellings(name).iter().find_map(|name| self.tensors.tensor(name).ok());
        let tensor = tensor.ok_or_else(|| invalid(format!("it has no tensor {name}")))?;
        if tensor.shape() != shape {
            return Err(invalid(format!(
                "tensor {name} has shape {:?}, but {CONFIG_FILE} calls for {shape:?}",
                tensor.shape()
            )));
        }
        let values = match tensor.dtype() {
            Dtype::F32 => pod_collect_to_vec(tensor.data()),
            Dtype::F16 => widened::<f16>(tensor.data()),
            Dtype::BF16 => widened::<bf16>(tensor.data()),
            other => {
                return Err(invalid(format!("tensor {name} is {other:?}, not F32, F16 or BF16")));
            }
        };
        if !values.iter().fold(true, |finite, value| finite & value.is_finite()) {
            return Err(invalid(format!("tensor {name} has a value that is not finite")));
        }
        Ok(values)
    }
}

/// A model saved with a head has a prefix, and transformers 5 saves normalisations by older names.
fn spellings(name: &str) -> [String; 4] {
    let older = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
    [format!("esm.{name}"), format!("esm.{older}"), name.to_owned(), older]
}

fn widened<Half: bytemuck::Pod + Into<f32>>(bytes: &[u8]) -> Vec<f32> {
    pod_collect_to_vec::<u8, Half>(bytes).into_iter().map(Into::into).collect()
}
