//! Storage for what one feature keeps across a whole film, such as its named definitions.

use std::any::{Any, TypeId};

/// Holds one value of each type. A feature declares a type of its own for its table, so the kits need not name it.
#[derive(Default)]
pub(crate) struct Tables(Vec<(TypeId, Box<dyn Any + Send + Sync>)>);

impl Tables {
    /// The table of this type, which starts out empty.
    pub fn entry<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        let index = self.0.iter().position(|table| table.0 == TypeId::of::<T>()).unwrap_or_else(|| {
            self.0.push((TypeId::of::<T>(), Box::new(T::default())));
            self.0.len() - 1
        });
        self.0[index].1.downcast_mut().expect("a table is stored under its own type")
    }

    pub fn take<T: Any + Default + Send + Sync>(&mut self) -> T {
        std::mem::take(self.entry())
    }

    /// Panics if the table was never made. Preparing makes each one that sampling reads.
    #[inline]
    pub fn get<T: Any>(&self) -> &T {
        let table = self.0.iter().find(|table| table.0 == TypeId::of::<T>());
        table.and_then(|table| table.1.downcast_ref()).expect("the table is made before it is read")
    }
}
