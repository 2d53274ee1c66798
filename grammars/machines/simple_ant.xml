<!-- An ant that carries leaves home, and flees the cursor only while it searches. -->
<machine unhandled="stay">
  <state name="find_leaf">
    <transition input="leaf_reached" target="go_home" />
    <transition input="cursor_near" target="run_away" />
  </state>
  <state name="go_home">
    <transition input="home_reached" target="find_leaf" />
  </state>
  <state name="run_away">
    <transition input="cursor_far" target="find_leaf" />
  </state>
</machine>
