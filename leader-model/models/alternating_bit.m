-- The alternating-bit protocol: reliable delivery over two channels that lose messages.
--
-- The sender repeats a message, tagged with a bit, until that bit comes back. A channel may lose
-- anything at any time, so a message is there to be taken only now and then. Weak fairness would
-- let every copy be lost: the two receiving rules must be strongly fair.

const
  Capacity: 2;
  Values: 2;
  -- Set to false to have the receiver take every copy for a new message.
  ChecksBit: true;

type
  Value: 1 .. Values;
  Slot: 1 .. Capacity;
  Message: record bit: boolean; value: Value; end;

var
  data: sequence [Slot] of Message;
  acks: sequence [Slot] of boolean;
  outgoing: option of Value;
  -- The bits of the last message that the sender accepted, and of the last that the receiver took.
  sent, received: boolean;
  delivered: boolean;

startstate "quiet"
  sent := false;
  received := false;
  delivered := false;
end;

ruleset v: Value do
  rule unfair "accept" outgoing = None ==>
    outgoing := Some(v);
    sent := !sent;
  end;
end;

rule "send" outgoing is Some(value) ==> data.send(Message { bit: sent, value }); end;

rule strong "receive" data.first() is Some(m) ==>
  data.pop_front();
  if m.bit != received | !ChecksBit then
    assert !delivered & outgoing = Some(m.value) "each message is delivered once";
    received := m.bit;
    delivered := true;
  end;
end;

rule "acknowledge" acks.send(received); end;

rule strong "receive acknowledgement" acks.first() is Some(bit) ==>
  acks.pop_front();
  if outgoing != None & bit = sent then
    assert delivered "only a delivered message is acknowledged";
    outgoing := None;
    delivered := false;
  end;
end;

ruleset slot: Slot do
  rule unfair "lose" slot <= data.len() ==> data.remove(slot); end;
  rule unfair "lose acknowledgement" slot <= acks.len() ==> acks.remove(slot); end;
end;

liveness "every message gets through"
  always outgoing != None -> eventually outgoing = None;
