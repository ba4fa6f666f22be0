//! A search over neighbouring cells mostly waits for memory. So as it queues a cell, it asks for the
//! entries that expanding it will read.

use branches::prefetch_read_data;

/// Asks for the entries above and below the one at `index`, to a `column` on either side. An index
/// outside the table does no harm.
#[inline(always)]
pub(super) fn prefetch_around<T>(table: &[T], index: usize, [column, row]: [usize; 2]) {
    let middle = table.as_ptr().wrapping_add(index);
    for entry in [middle.wrapping_sub(row), middle, middle.wrapping_add(row)] {
        prefetch_read_data::<T, 0>(entry.wrapping_sub(column));
        prefetch_read_data::<T, 0>(entry.wrapping_add(2 * column - 1));
    }
}
