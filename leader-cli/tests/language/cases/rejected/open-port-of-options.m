-- The environment cannot offer every option.
-- expect: rejected; mentions restrict the port

var line: port(option of boolean);
process Reader(); in(line, var bit); end; -- mistake
system Reader() end;
