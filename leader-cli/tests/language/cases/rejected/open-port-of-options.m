-- The environment cannot offer every option.
-- expect: rejected; mentions an unrestricted `in`

var line: port(option of boolean);
process Reader(); in(line, var bit); end; -- mistake
system Reader() end;
