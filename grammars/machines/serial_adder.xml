<!-- Adds two numbers a pair of bits at a time, lowest first. The state is the carry. -->
<machine>
  <state name="q0">
    <transition input="00" target="q0" output="0" />
    <transition input="01" target="q0" output="1" />
    <transition input="10" target="q0" output="1" />
    <transition input="11" target="q1" output="0" />
  </state>
  <state name="q1">
    <transition input="00" target="q0" output="1" />
    <transition input="01" target="q1" output="0" />
    <transition input="10" target="q1" output="0" />
    <transition input="11" target="q1" output="1" />
  </state>
</machine>
