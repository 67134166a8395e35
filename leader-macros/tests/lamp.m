var lit: boolean;
startstate lit := false; end;
