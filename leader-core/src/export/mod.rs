//! Failures and models in forms that other tools, or a reader's eyes, can take in.

mod html;
mod itf;
mod itf_names;
