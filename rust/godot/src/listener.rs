use godot::prelude::*;

type Handler = Box<dyn FnMut(&[&Variant])>;

/// A closure connected to a signal until this is dropped.
pub struct Listener {
    signal: Signal,
    callable: Callable,
}

impl Listener {
    pub fn new(object: Gd<Object>, signal: &str, mut heard: impl FnMut() + 'static) -> Self {
        Self::with_arguments(object, signal, move |_| heard())
    }

    pub fn with_arguments(
        object: Gd<Object>,
        signal: &str,
        heard: impl FnMut(&[&Variant]) + 'static,
    ) -> Self {
        Self::connect(object, signal, Box::new(heard))
    }

    /// Not generic, as each kind of callable adds kilobytes to the library.
    fn connect(mut object: Gd<Object>, signal: &str, heard: Handler) -> Self {
        let callable = Callable::from_fn("gridwalk", heard);
        // In the editor, godot-rust's own `connect` keeps every closure for hot reloading, and warns
        // of them at exit even if they were disconnected.
        object.call("connect", &[signal.to_variant(), callable.to_variant()]);
        let signal = Signal::from_object_signal(&object, signal);
        Self { signal, callable }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if self.signal.object().is_some() {
            self.signal.disconnect(&self.callable);
        }
    }
}
