var lit: boolean;
startstate begin lit := 1; end;
rule begin lid := !lit; end;
