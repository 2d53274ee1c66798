<!-- An acceptor of bit strings with an odd number of ones. -->
<machine>
  <state name="even">
    <transition input="0" target="even" />
    <transition input="1" target="odd" />
  </state>
  <state name="odd" accepting="true">
    <transition input="0" target="odd" />
    <transition input="1" target="even" />
  </state>
</machine>
