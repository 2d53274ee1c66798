<!-- The ant with a stack: it flees at any time, and then goes on with what it was doing. -->
<machine unhandled="stay">
  <state name="find_leaf">
    <transition input="leaf_reached" target="go_home" />
    <transition input="cursor_near" push="run_away" />
  </state>
  <state name="go_home">
    <transition input="home_reached" target="find_leaf" />
    <transition input="cursor_near" push="run_away" />
  </state>
  <state name="run_away">
    <transition input="cursor_far" pop="true" />
  </state>
</machine>
