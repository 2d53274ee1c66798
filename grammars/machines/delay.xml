<!-- A Mealy machine that outputs the previous input bit, 0 at first. -->
<machine>
  <state name="saw0">
    <transition input="0" target="saw0" output="0" />
    <transition input="1" target="saw1" output="0" />
  </state>
  <state name="saw1">
    <transition input="0" target="saw0" output="1" />
    <transition input="1" target="saw1" output="1" />
  </state>
</machine>
