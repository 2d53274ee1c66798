<!-- A Moore machine of a game character's moods, each with its precision and delay. -->
<machine unhandled="stay">
  <state name="calm">
    <output precision="0.8" delay="0.5" />
    <transition input="noise" target="surprise" />
    <transition input="door_open" target="anticipation" />
    <transition input="explosion" target="fear" />
  </state>
  <state name="surprise">
    <output precision="0.4" delay="0.1" />
    <transition input="door_open" target="anticipation" />
    <transition input="explosion" target="fear" />
    <transition input="quiet" target="calm" />
  </state>
  <state name="anticipation">
    <output precision="0.9" delay="0.2" />
    <transition input="enemy_seen" target="anger" />
    <transition input="explosion" target="surprise" />
    <transition input="quiet" target="calm" />
  </state>
  <state name="fear">
    <output precision="0.2" delay="0.7" />
    <transition input="enemy_seen" target="anger" />
    <transition input="quiet" target="anticipation" />
  </state>
  <state name="anger">
    <output precision="0.6" delay="0.15" />
    <transition input="explosion" target="fear" />
    <transition input="quiet" target="calm" />
  </state>
</machine>
