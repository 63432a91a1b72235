//! Natural loops and how they nest.
