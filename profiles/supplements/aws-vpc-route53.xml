<stackable version="1" agents="ocf:heartbeat:aws-vpc-route53">
  <parameter name="hostedzoneid"/>
  <parameter name="fullname" type="name"/>

  <identity kind="dns-record" of="fullname hostedzoneid" scope="cluster"/>
  <provides kind="front-end"/>

  <cloning is="unsafe">the record names one node</cloning>
  <stage is="base"/>
</stackable>
