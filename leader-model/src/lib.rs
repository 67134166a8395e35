//! Classic protocols as ready-made models.
