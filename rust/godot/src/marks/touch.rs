use std::collections::BTreeSet;

use crate::shared::Shared;

/// The keys of the marks that wait to be read again.
pub(super) type Touched = Shared<BTreeSet<u64>>;

/// Has one mark read again before the next query or tick, while it is in a list. Any thread may
/// use it.
#[derive(Clone, Default)]
pub struct Touch(Shared<Option<(u64, Touched)>>);

impl Touch {
    pub fn touch(&self) {
        if let Some((key, touched)) = self.0.with(|list| list.clone()) {
            touched.with(|touched| touched.insert(key));
        }
    }

    pub(super) fn set_list(&self, list: Option<(u64, Touched)>) {
        self.0.with(|own| *own = list);
        self.touch();
    }
}
