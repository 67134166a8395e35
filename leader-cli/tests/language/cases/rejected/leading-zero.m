-- Other checkers disagree on whether this is ten or eight.
-- expect: rejected

const Ten: 010; -- mistake
startstate end;
