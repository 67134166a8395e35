mod levels;
mod table;
