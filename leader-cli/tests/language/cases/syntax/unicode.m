-- Operators and quotes have Unicode spellings.
-- expect: invariant; name curly; steps 3

var n: 0 .. 3;
startstate
  n ≔ 0;
  assert 6 ÷ 2 = 3 ∧ 6 ∕ 3 = 2 ∧ 2 × 3 − 1 = 5;
  assert (∀ i: 0 .. 2 do i ≥ 0 ∧ i ≤ 2 end) ∧ (∃ i: 0 .. 2 do i ≠ 0 end);
  assert (¬false ∨ false) ∧ (false → false);
  assert true ∨ false ∧ false;
end;
rule n ≤ 2 ⇒ n ≔ n + 1; end;
invariant “curly” n ≠ 3;
