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
  -- An acknowledgement leaves the value undefined.
  Message: record bit: boolean; value: Value; end;
  Channel: record length: 0 .. Capacity; messages: array [Slot] of Message; end;
  Direction: enum { Data, Acks };

var
  channel: array [Direction] of Channel;
  sending: boolean;
  outgoing: Message;
  -- The bit of the last message that the receiver took, and whether that is the outgoing one.
  received: boolean;
  delivered: boolean;

procedure Append(var c: Channel; m: Message);
begin
  c.length := c.length + 1;
  c.messages[c.length] := m;
end;

procedure Remove(var c: Channel; slot: Slot);
begin
  for i: Slot do
    if slot <= i & i < c.length then c.messages[i] := c.messages[i + 1]; end;
  end;
  undefine c.messages[c.length];
  c.length := c.length - 1;
end;

startstate "quiet"
begin
  for d: Direction do channel[d].length := 0; end;
  sending := false;
  outgoing.bit := false;
  received := false;
  delivered := false;
end;

ruleset v: Value do
  rule unfair "accept" !sending ==>
  begin
    sending := true;
    outgoing.bit := !outgoing.bit;
    outgoing.value := v;
  end;
end;

rule "send" sending & channel[Data].length < Capacity ==>
begin
  Append(channel[Data], outgoing);
end;

rule strong "receive" channel[Data].length > 0 ==>
begin
  alias m: channel[Data].messages[1] do
    if m.bit != received | !ChecksBit then
      assert sending & !delivered & m.value = outgoing.value "each message is delivered once";
      received := m.bit;
      delivered := true;
    end;
  end;
  Remove(channel[Data], 1);
end;

rule "acknowledge" channel[Acks].length < Capacity ==>
var ack: Message;
begin
  ack.bit := received;
  Append(channel[Acks], ack);
end;

rule strong "receive acknowledgement" channel[Acks].length > 0 ==>
begin
  if sending & channel[Acks].messages[1].bit = outgoing.bit then
    assert delivered "only a delivered message is acknowledged";
    sending := false;
    delivered := false;
    undefine outgoing.value;
  end;
  Remove(channel[Acks], 1);
end;

ruleset d: Direction; slot: Slot do
  rule unfair "lose" slot <= channel[d].length ==>
  begin
    Remove(channel[d], slot);
  end;
end;

liveness "every message gets through"
  always sending -> eventually !sending;
