-- The first `*/` ends the comment.
-- expect: rejected

startstate end;
/* outer /* inner */ outer */ -- mistake
