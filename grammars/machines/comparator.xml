<!-- Compares two numbers, highest bit first: 00 equal, 01 less, 10 greater. -->
<machine>
  <state name="q1">
    <transition input="00" target="q1" output="00" />
    <transition input="01" target="q2" output="01" />
    <transition input="10" target="q3" output="10" />
    <transition input="11" target="q1" output="00" />
  </state>
  <state name="q2">
    <transition input="00" target="q2" output="01" />
    <transition input="01" target="q2" output="01" />
    <transition input="10" target="q2" output="01" />
    <transition input="11" target="q2" output="01" />
  </state>
  <state name="q3">
    <transition input="00" target="q3" output="10" />
    <transition input="01" target="q3" output="10" />
    <transition input="10" target="q3" output="10" />
    <transition input="11" target="q3" output="10" />
  </state>
</machine>
