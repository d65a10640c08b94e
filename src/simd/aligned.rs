//! A buffer that starts on a cache line, so that no vector load straddles two.

use std::ops::{Deref, DerefMut};

const CACHE_LINE: usize = 64;

/// A slice of numbers on the heap, aligned to a cache line.
#[derive(Debug, Default)]
pub struct Aligned<T> {
    storage: Vec<T>,
    start: usize,
    len: usize,
}

impl<T: Copy + Default> Aligned<T> {
    /// `len` zeros.
    pub fn zeroed(len: usize) -> Self {
        let storage = vec![T::default(); len + CACHE_LINE / size_of::<T>()];
        Self { start: storage.as_ptr().align_offset(CACHE_LINE), storage, len }
    }

    /// Changes the length. Values that fit are kept, and any beyond them are arbitrary.
    pub fn set_len(&mut self, len: usize) {
        if self.start + len > self.storage.len() {
            let mut larger = Self::zeroed(len.max(2 * self.len));
            larger[..self.len].copy_from_slice(self);
            *self = larger;
        }
        self.len = len;
    }

    /// Becomes `len` zeros, reusing the allocation.
    pub fn reset(&mut self, len: usize) {
        self.set_len(len);
        self.fill(T::default());
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.storage[self.start..][..self.len]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..][..self.len]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_keeps_values_and_alignment() {
        let mut buffer = Aligned::<f64>::zeroed(3);
        buffer.copy_from_slice(&[1.0, 2.0, 3.0]);
        buffer.set_len(1000);
        assert_eq!(buffer[..3], [1.0, 2.0, 3.0]);
        assert_eq!(buffer.as_ptr().addr() % CACHE_LINE, 0);
    }
}
