# title: The Lodger
-> kitchen

=== kitchen ===
Mrs Orrin has let her top room to the same man for eleven years. On Monday she wrote to say that he had died, and on Wednesday to say that she had been mistaken.
She sits you at the kitchen table and goes on cutting bread. Overhead, someone walks from the window to the door, and stops, and walks from the window to the door.

- (topics)
* [Ask about Monday]
  "I took up his hot water and he was in the chair. Quite cold. I have laid out two husbands, so I did what was proper, and then I wrote to you."
  ** [Ask what the doctor said]
    "He signed the paper on the landing. He had been in there a minute, if that, and he came out without his bag."
    *** [Ask to see the paper]
      It is behind the clock. Under *Cause* the doctor has put his own name, and crossed it out, and put it again.
    *** [Ask whether he came back for the bag]
      "Last night. I showed him up." She counts the slices with the point of the knife. "I expect he let himself out."
  ** [Ask what was proper]
    "I washed him, and tied up the jaw, and stopped the clock. And I opened the window, to let him go."
    *** (window) [Ask how long it was open]
      "All night. I forgot it." The knife rests. "You think of it as a way out, don't you? You never think of it the other way."
    *** [Tell her that she did right]
      She thanks you. So did he, she says, on the Tuesday, although it was hard to make out with the jaw tied.
  -- She turns the loaf round and starts on the other end.

* [Ask who the bread is for]
  "He has full board. It's paid to the end of the quarter." There are nineteen slices on the plate, and she has not buttered any of them.
  ** [Ask whether he eats it]
    "The plate comes back clean. But I did the room yesterday, while he stood in the corner, and it's all there. He has been putting it in the bed."
    *** [Ask why he would do that]
      "My father kept pigeons," she says. "They did the same with straw, about a week before they laid."
    *** [Tell her to stop feeding him]
      "I missed Tuesday's supper. He came down as far as the ninth stair." She reaches behind her for another loaf.
  ** (tray) [Offer to take the tray up]
    She is so grateful that she has to sit down. It does not occur to her to warn you, or it does, and she lets it pass.

* [Listen to the footsteps]
  Seven steps, from the window to the door. Then seven, from the window to the door. You never hear him go back.
  ** {window} [Ask how many are up there]
    "It's a single room," she says, with some sharpness. Then, lower: "I haven't been able to get near enough to shut it."
  ** [Knock on the ceiling with the broom]
    The walking stops. After a time there are three knocks in reply, evenly spaced, from the underside of the table.
    *** [Look under the table]
      There is the oilcloth, and the drawer, and Mrs Orrin's feet in their slippers. She is holding them well clear of the floor.
    *** [Keep your eyes on her]
      "That's best," she says. "He doesn't care to be noticed before he is dressed." Something brushes your knee, and apologises.
  -- A little plaster sifts down on to the bread. She blows it off.

* [Get up from the table]
  She follows you into the hall with the tray. The stairs are on your left, and the street door is straight ahead.
  ** [Go up to him]
    There are fourteen stairs. From the ninth onwards the carpet is wet, and the wet has been trodden a long way in.
  ** [Take your hat and go]
    The street door opens on a landing. It has the same carpet as the stairs, and one other door, with a doctor's bag outside it.
  -- -> landing

- -> topics

=== landing ===
Mrs Orrin reaches past you and taps at the door of the top room. Behind it the footsteps arrive, and stop.
{kitchen.tray: She puts the tray in your hands. You did offer.|She keeps hold of the tray. You are not, it seems, the one who is bringing supper.}
-> END
