//! A search waits for memory more than it computes, so it asks early for what it will read.

/// An `index` outside the table does no harm.
#[inline(always)]
pub(crate) fn prefetch<T>(table: &[T], index: usize) {
    branches::prefetch_read_data::<T, 0>(table.as_ptr().wrapping_add(index));
}

/// For an entry that fills two cache lines.
#[inline(always)]
pub(crate) fn prefetch_two_lines<T>(table: &[T], index: usize) {
    let entry = table.as_ptr().wrapping_add(index);
    branches::prefetch_read_data::<T, 0>(entry);
    branches::prefetch_read_data::<T, 0>(entry.wrapping_byte_add(64));
}

/// The entries of the eight cells around the one at `index`, which are a `column` or a `row` apart.
#[inline(always)]
pub(crate) fn prefetch_around<T>(table: &[T], index: usize, [column, row]: [usize; 2]) {
    for middle in [index.wrapping_sub(row), index, index + row] {
        prefetch(table, middle.wrapping_sub(column));
        prefetch(table, middle.wrapping_add(2 * column - 1));
    }
}
